terraform {
  required_providers {
    aws = {
      source  = "registry.terraform.io/hashicorp/aws"
      version = "6.46.0"
    }
  }
}

variable "endpoint" {
  description = "Where every request goes. It has no default, so that none goes to AWS."
  type        = string
}

provider "aws" {
  region                  = "us-east-1"
  access_key              = "made-up"
  secret_key              = "made-up"
  skip_metadata_api_check = true

  endpoints {
    ec2 = var.endpoint
    iam = var.endpoint
    sts = var.endpoint
  }
}

resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_ebs_volume" "data" {
  availability_zone = "us-east-1a"
  size              = 1
}
